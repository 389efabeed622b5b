/** Works through a list, a few at a time. After an error it starts no more, and waits for the rest. */
export async function inParallel<T>(
  list: readonly T[],
  concurrency: number,
  work: (each: T) => Promise<void>,
): Promise<void> {
  const queue = list.values();
  const errors: unknown[] = [];
  async function worker(): Promise<void> {
    for (const each of queue) {
      if (errors.length > 0) return;
      await work(each).catch((error) => errors.push(error));
    }
  }
  const length = concurrency >= 1 ? Math.min(concurrency, list.length) : 1;
  await Promise.all(Array.from({ length }, worker));
  if (errors.length > 0) throw errors[0];
}
