// A clone's journal in memory.

export function journalOf(process) {
  const { machine } = process;
  const replace = (label, prd, ...next) =>
    process.write(`journal: ${label} ${prd}`, () => {
      machine.intents = [...machine.intents.filter((intent) => intent.prd !== prd), ...next];
    });
  return {
    intents: () => machine.intents,
    begin: (intent) => replace("begin", intent.prd, intent),
    end: (prd) => replace("end", prd),
    made: () => [...machine.made.values()],
    remember: (booking) => process.write(undefined, () => machine.made.set(booking.trigger, booking)),
  };
}
