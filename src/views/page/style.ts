export const STYLE = `
:root {
  --page: #f5f4f0; --panel: #fff; --inset: #f2f1ec; --line: #dfddd5; --ink: #1c1d22; --soft: #5a5c66; --link: #1d53bd;
  --asks: #6b3fc4; --bad: #bb2a25; --warn: #8a5700; --good: #17703f; --live: #1d53bd; --quiet: #5a5c66;
  --merged: #23875a; --open: #6ea8ee; --closed: #5a5c66; --halted: #e0683c; --missed: #b58a1f; --other: #b9b8b2;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101218; --panel: #1a1d26; --inset: #242833; --line: #313644; --ink: #eceef3; --soft: #a5abba; --link: #8fb8ff;
    --asks: #c3a6ff; --bad: #ff938a; --warn: #edbc5c; --good: #68d49b; --live: #8fb8ff; --quiet: #a5abba;
    --merged: #47bd85; --open: #4f86d6; --closed: #a5abba; --halted: #f08358; --missed: #d9ad45; --other: #555b6b;
  }
}
* { box-sizing: border-box; margin: 0; min-width: 0; }
html { -webkit-text-size-adjust: 100%; }
body {
  max-width: 58rem; margin: 0 auto; padding: 1.75rem 1rem 2.5rem; background: var(--page); color: var(--ink);
  font: 1rem/1.45 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: anywhere;
  font-variant-numeric: tabular-nums; print-color-adjust: exact;
}
ul, ol { padding: 0; list-style: none; }
code, pre, textarea { font: .85rem/1.45 ui-monospace, Menlo, Consolas, monospace; }
a, summary { color: var(--link); }
summary { padding: .6rem 0; cursor: pointer; font-size: .9rem; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
.asks { --tone: var(--asks); } .bad { --tone: var(--bad); } .warn { --tone: var(--warn); }
.good { --tone: var(--good); } .live { --tone: var(--live); } .quiet { --tone: var(--quiet); }

h1 { font-size: clamp(1.4rem, 6vw, 2.4rem); line-height: 1.2; letter-spacing: -.02em; }
h1 span { display: inline-block; white-space: pre-wrap; }
h2 { margin-bottom: .6rem; font-size: 1.2rem; line-height: 1.2; letter-spacing: -.01em; }
h2 + .lead { margin-top: -.4rem; }
h3 { font-size: 1rem; font-weight: 650; line-height: 1.3; }
.repo { color: var(--soft); font-size: .9rem; font-weight: 600; }
.lead { margin: .25rem 0 1.1rem; color: var(--soft); font-size: 1.05rem; text-wrap: balance; }
section { margin-top: 2.25rem; }
main > :first-child { margin-top: 1.1rem; }
footer { margin-top: 2rem; }
footer, .note { color: var(--soft); font-size: .8rem; }
.panel, .card { padding: 1rem; border: 1px solid var(--line); border-radius: .85rem; background: var(--panel); }
section > .panel { margin-bottom: .75rem; }

.badge {
  display: inline-block; width: 1.15rem; border-radius: 50%; background: var(--tone); color: var(--panel);
  font-size: .72rem; line-height: 1.15rem; text-align: center; vertical-align: .06rem;
}

.timeline { --who: 4.25rem; padding: .8rem 1.5rem .8rem 1rem; }
.ticks { display: flex; justify-content: space-between; margin: 0 0 .15rem var(--who); color: var(--soft); font-size: .72rem; }
.ticks span { display: flex; justify-content: center; width: 0; white-space: nowrap; }
.timeline a { display: flex; align-items: center; height: 2rem; border-radius: .3rem; color: inherit; text-decoration: none; }
.timeline [href]:hover .track span { text-decoration: underline; }
.who, .track span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.who { flex: 0 0 var(--who); padding-right: .4rem; font-size: .85rem; }
.track {
  position: relative; flex: 1; height: 100%; border-right: 1px solid var(--line);
  background: linear-gradient(to right, var(--line) 1px, transparent 0) 0 0 / calc(100% / var(--steps)) 100%;
}
.track i { position: absolute; top: .45rem; bottom: .45rem; min-width: .3rem; border-radius: .25rem; }
.track span { position: absolute; top: .45rem; padding: 0 .45rem; color: var(--soft); font-size: .78rem; line-height: 1.1rem; }
.track bdi { background: var(--panel); }
.ran { background: var(--tone); }
.slot { border: 1.5px dashed var(--tone); }
.note { margin-top: .4rem; }

.merges { padding-block: 0; }
.merges > li { display: grid; gap: .4rem; padding: .8rem 0; font-size: .9rem; }
.merges > li + li, .nights details + details { border-top: 1px solid var(--line); }
.merges a, .nights a { margin: -.6rem 0; padding: .6rem 0; }
.nights { padding-block: .2rem; }
.nights li { display: flex; align-items: baseline; gap: .5rem; padding-bottom: .6rem; font-size: .9rem; }
.nights li > span { flex: 1; }
.nights i { flex: 0 0 .7rem; height: .7rem; border-radius: .15rem; }

.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 22rem), 1fr)); gap: .75rem; }
.card { display: flex; flex-direction: column; gap: .6rem; scroll-margin: 1rem; font-size: .95rem; }
.card:target { outline: 2px solid var(--tone); }
.card h3 { margin: -.2rem 0 -.15rem; font-size: 1.15rem; }
.id { margin-right: .15rem; color: var(--soft); font-weight: 500; }
.label { order: -1; color: var(--tone); font-size: .85rem; font-weight: 650; }
.label .badge { margin-right: .1rem; }
blockquote {
  padding: .6rem .8rem; border-left: 3px solid var(--tone); border-radius: 0 .5rem .5rem 0;
  background: color-mix(in srgb, var(--tone) 9%, transparent); font-size: 1.05rem; white-space: pre-wrap;
}
.facts { display: flex; flex-wrap: wrap; gap: .1rem .8rem; color: var(--soft); font-size: .8rem; }
.facts span::before {
  display: inline-block; width: .45rem; height: .45rem; margin-right: .3rem; border-radius: 50%;
  background: var(--tone); content: ""; vertical-align: .05rem;
}
.next, pre { padding: .55rem .7rem; border-radius: .5rem; background: var(--inset); white-space: pre-wrap; }
.next { width: 100%; border: 0; color: inherit; resize: none; field-sizing: content; }
.card summary { margin: -.5rem 0; }
.card pre { margin-top: .5rem; }
.next, .foot { margin-top: auto; }
.next + .foot { margin-top: -.3rem; }
.foot { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; column-gap: 1rem; margin-bottom: -.65rem; }
.foot p { padding: .3rem 0; color: var(--soft); font-size: .8rem; }
.links { display: flex; flex-wrap: wrap; column-gap: 1rem; font-size: .9rem; }
.links a, .links code { display: block; padding: .6rem 0; font-weight: 600; }

.totals { display: grid; grid-template-columns: repeat(2, 1fr); gap: 1rem; }
dt, small { color: var(--soft); font-size: .8rem; font-weight: 400; }
dd { font-size: 1.5rem; font-weight: 650; line-height: 1.25; letter-spacing: -.01em; }
.totals > :first-child dd { color: var(--good); }
small { display: block; letter-spacing: 0; }

.charts { padding-bottom: .4rem; }
.legend + h3 { margin-top: 1.5rem; }
.scrolls { overflow-x: auto; }
.chart { display: grid; grid-template-columns: 1.6rem 1fr; gap: .3rem .4rem; margin-top: 1.1rem; color: var(--soft); font-size: .72rem; }
.scale { display: flex; flex-direction: column; justify-content: space-between; line-height: 0; text-align: right; white-space: nowrap; }
.bars {
  display: flex; height: 9.5rem; border-bottom: 1px solid var(--soft);
  background: linear-gradient(var(--line) 1px, transparent 0) 0 0 / 100% 50%;
}
.bars span { display: flex; flex: 1; flex-direction: column-reverse; align-items: center; }
.bars i { width: 76%; max-width: 2.5rem; border-top: 1px solid var(--panel); }
.dates { position: relative; grid-column: 2; height: 1.2rem; }
.dates span { position: absolute; top: -.3rem; padding: .3rem 0 0 .15rem; border-left: 1px solid var(--soft); white-space: nowrap; }
.merged { background: var(--merged); } .open { background: var(--open); } .closed { background: var(--closed); }
.halted { background: var(--halted); } .other { background: var(--other); } .cost { background: var(--link); }
.missed { background: repeating-linear-gradient(135deg, var(--missed) 0 2px, transparent 0 4px); }
.legend { display: flex; flex-wrap: wrap; gap: .2rem .9rem; margin-top: .8rem; font-size: .8rem; }
.legend i { display: inline-block; width: .75rem; height: .75rem; margin-right: .3rem; border-radius: .15rem; vertical-align: -.05rem; }
.figures { width: 100%; margin-bottom: .6rem; border-collapse: collapse; font-size: .72rem; text-align: right; white-space: nowrap; }
.figures th, .figures td { padding: .3rem .1rem; border-bottom: 1px solid var(--line); font-weight: 500; }
.figures th:first-child { text-align: left; }
.causes ul { display: grid; column-gap: 2.5rem; }
.causes li { display: grid; grid-template-columns: 1fr auto; align-content: end; column-gap: 1rem; margin-top: .8rem; font-size: .9rem; }
.causes span + span { align-self: end; color: var(--soft); }
.causes b { color: var(--ink); }
.causes i { grid-column: 1 / -1; height: .4rem; margin-top: .25rem; border-radius: .2rem; }

@media (min-width: 40rem) {
  body { padding-top: 3rem; }
  .panel, .card { padding-inline: 1.25rem; }
  .timeline { --who: 5.5rem; padding-right: 2rem; }
  .totals { grid-template-columns: repeat(4, 1fr); }
  .totals dd { font-size: 1.9rem; }
  .causes ul { grid-template-columns: 1fr 1fr; }
}
@media (forced-colors: active) { i, .badge { forced-color-adjust: none; } }
`;
