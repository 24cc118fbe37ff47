// The three things that only a checklist's words can show: a person's task, a checkpoint, and tests that must fail.

/** Only the start of a text is searched, which bounds every pattern here. */
const LONGEST = 600;
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "iu");

const TAGGED = anyOf(
  /[[(（【][*_]*(?:manual(?:ly)?|HITL|human|手[动動工]|人工)(?: ?(?:test|step|task|only|verif|check|QA)\w*)?[*_]* ?[\])）】:：,;—–-]/,
  /[[(（【][*_]*(?:deferred|skip(?:ped)?|postponed)[*_]*(?: ?[\])）】:：,;—–-]| (?:to|until|for|by|per) )/,
  /(?:^|[—–→-] |\*\*)(?:deferred|skipped)[*_]*(?:\.?$| ?[:：(—–]| - | (?:to|until) )/,
);
/** The id and the tags that stand before a task's first word. */
const LEAD = /^(?:[^\p{L}[(~]+|\[[^\]]{1,20}\]|\(P\)|(?:task )?[A-Z]{1,4}-?\d+[a-z]?\b|(?<=\d)[a-z]\b)*/iu;
const BY_HAND = anyOf(
  /^~~/,
  /^(?:(?:run|do|perform|conduct|execute|verify|test|check|validate) (?:an? |the )?)?manual(?:ly)?\b/,
  /^(?:manuel(?:le?[mnrs]?|lement)?\b|manualmente\b|вручную|ручн|手[动動工]|人工(?!智能|知能)|수동)/,
  /^(?:run|execute|follow|walk|validate|verify|perform)\b.*\bquickstart\b|^quickstart\S* (?:valid|verif|walk)/,
);
const CHORE = anyOf(
  /^(?:git )?commit(?:$|[.,:;]| (?:all|and|with|on|per|[+&]|(?:\w+ ){0,2}(?:changes?|work)\b)(?: |$|[.,:;]))/,
  /^(?:fast-forward |squash[ -])?merge (?:the branch )?(?:in)?to (?:\S+ )?(?:main|master)\b/,
  /^push (?:the )?(?:branch|changes|to origin)\b/,
  /^(?:open|create|submit|raise|merge) (?:an? |the )?(?:draft )?(?:PR|pull request)(?:$|[.,:;]| (?:\(|to|for|with|against|and|into|on)\b)/,
  /^archive(?:\.?$| with `?--| (?:the |this )?(?:openspec )?change\b)|^(?:run )?[`/]*(?:openspec|opsx)\b.*(?:\barchive\b|归档)/,
);

export function isPersonsTask(text: string): boolean {
  const start = text.slice(0, LONGEST);
  const words = start.replace(LEAD, "");
  return (
    [start, words].some((each) => TAGGED.test(each.replace(/`[^`]*`/g, "`"))) ||
    BY_HAND.test(words) ||
    CHORE.test(words)
  );
}

const SET_ASIDE = /^(?:manual (?:test|verif|valid|check|smoke|QA|step|task)|out of scope|future work)/i;

/** `Manual testing` is a person's, and `Manual entry of orders` is a feature. */
export const isPersonsSection = (title: string): boolean =>
  SET_ASIDE.test(title) || TAGGED.test(title.slice(0, LONGEST));

export const isCheckpoint = (title: string): boolean =>
  /^(?:\S+ )?check-?point(?:\.?$| ?[:：(—–-]| \d)|^.{0,3}(?:检查点|檢查點|チェックポイント|체크포인트)/i.test(title);

/** Whether a title is about tests and nothing that would make them pass. */
export const isAboutTests = (title: string): boolean =>
  /^(?:[\p{L}-]+ ){0,5}(?:tests?|testes|pruebas|TDD)\b|^[^\s(（]{0,8}(?:测试|測試|テスト|테스트)/iu.test(title) &&
  !/^(?:user story|implement|fix|core)\b|\b(?:and|with) tests?\b/i.test(title);

const RED_TITLE = /\bTDD\b|\btests?[ -]first\b|\bfailing\b|\bred\b|\bbug condition\b|先行/i;
const MUST_FAIL = /\b(?:must|should|will|to|they) (?:all |initially )?fail\b|必[须須]先?失[败敗]|失敗すること/i;

export const mustFail = (title: string, text: string): boolean =>
  isAboutTests(title) && (RED_TITLE.test(title) || MUST_FAIL.test(text));
