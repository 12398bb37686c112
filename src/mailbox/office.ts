// What a worker thread asks of the main thread, which owns the mailboxes and does all I/O.
import { type ErrorData, fromErrorData } from "../errors/errors.ts";
import { postNow, postSoon } from "./post.ts";
import type { Delivery, Header, KeyFilter } from "./protocol.ts";

/** For each question, what is asked and what is answered. Inboxes and outboxes go by their stage within a run. */
type Questions = {
  /** Waits until every receiver has opened its mailbox. */
  filters: { given: object; answer: (readonly KeyFilter[])[] };
  /** Opens the mailboxes from all of a stage's workers. */
  open: { given: { filters: readonly KeyFilter[] }; answer: Header[] };
  take: { given: { sender?: number }; answer: Delivery | undefined };
};

export type Place = Readonly<{ runId: number; stageId: number }>;

export type Question = {
  [Name in keyof Questions]: Readonly<{ kind: "question"; name: Name; questionId: number }> &
    Place &
    Questions[Name]["given"];
}[keyof Questions];

export type Answer = Readonly<{ kind: "answer"; questionId: number; answer?: unknown; error?: ErrorData }>;

export type Notice = Place &
  Readonly<{ kind: "start"; header: Header } | { kind: "endOutbox"; letterCount: number } | { kind: "closeInbox" }>;

/** `result` gives the answer, or throws, once `arrived` has resolved. */
type Pending<T> = Readonly<{ arrived: Promise<void>; hasArrived(): boolean; result(): T }>;

const waiting = new Map<number, (answer: Answer) => void>();
let lastQuestionId = 0;

export function ask<Name extends keyof Questions>(
  name: Name,
  place: Place,
  given: Questions[Name]["given"],
): Pending<Questions[Name]["answer"]> {
  const questionId = ++lastQuestionId;
  const { promise: arrived, resolve } = Promise.withResolvers<void>();
  let reply: Answer | undefined;
  waiting.set(questionId, (answer) => {
    reply = answer;
    resolve();
  });
  postNow({ kind: "question", name, questionId, ...place, ...given });
  return {
    arrived,
    hasArrived: () => reply !== undefined,
    result() {
      if (reply?.error) throw fromErrorData(reply.error);
      return reply?.answer as Questions[Name]["answer"];
    },
  };
}

export function* answerTo<T>(pending: Pending<T>): Generator<Promise<void>, T, void> {
  yield pending.arrived;
  return pending.result();
}

export function notify(notice: Notice): void {
  postSoon(notice);
}

export function acceptAnswer(answer: Answer): void {
  waiting.get(answer.questionId)?.(answer);
  waiting.delete(answer.questionId);
}
