/** Gathers the calls that are made at the same moment, and has `answer` take them all at once, in their order. */
export function batched<Question, Answer>(answer: (questions: Question[]) => Promise<Answer[]>) {
  let batch: { questions: Question[]; answers: Promise<Answer[]> } | undefined;
  function open() {
    const questions: Question[] = [];
    const answers = Promise.resolve().then(() => {
      batch = undefined;
      return answer(questions);
    });
    return { questions, answers };
  }
  return async (question: Question): Promise<Answer> => {
    batch ??= open();
    const index = batch.questions.push(question) - 1;
    return (await batch.answers)[index] as Answer;
  };
}
