import type OpenAI from "openai";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { endedEarly } from "../formats/model-ending.ts";
import { variable } from "../project/config.ts";
import type { GradingOptions } from "./grader.ts";

const TIMEOUT_SECONDS = 120;

export interface Question {
  system: string;
  prompt: string;
  /** A JSON schema for the reply. */
  schema?: Record<string, unknown>;
}

/** A reply, or why this one question has none. */
export type Reply = { model?: string } & ({ content: string } | { fault: string });

export interface Model {
  address: string;
  tokens: { input: number; output: number };
  /** Throws where every other question would fail too. */
  ask(question: Question): Promise<Reply>;
  /** Finds a bad address or key with a call that costs nothing. */
  probe(): Promise<void>;
}

function replyOf({ finish_reason: ending, message }: OpenAI.ChatCompletion.Choice): Reply {
  if (ending === "length") return { fault: "The reply was cut off." };
  if (ending === "content_filter" || message?.refusal)
    return {
      fault: `The model refused: ${message?.refusal ?? "its content filter stopped the reply."}`,
    };
  if (endedEarly(ending)) return { fault: `The reply ended early, with ${quote(ending)}.` };
  return typeof message?.content === "string"
    ? { content: message.content }
    : { fault: "The reply was empty." };
}

/** A model behind any OpenAI-compatible endpoint, found by OPENAI_BASE_URL and OPENAI_API_KEY. */
export async function connectModel(
  model: string,
  { signal, timeoutSeconds = TIMEOUT_SECONDS }: GradingOptions,
): Promise<Model> {
  const [baseURL, apiKey] = [variable("OPENAI_BASE_URL"), variable("OPENAI_API_KEY")];
  const stop = (message: string): CatchproofError =>
    new CatchproofError("judge_failed", withoutKey(message));
  // Endpoints echo a key that they refuse.
  const withoutKey = (text: string): string =>
    apiKey && apiKey.length > 7 ? text.replaceAll(apiKey, "[OPENAI_API_KEY]") : text;
  if (baseURL === undefined && apiKey === undefined)
    throw stop("Set OPENAI_API_KEY, or OPENAI_BASE_URL for another OpenAI-compatible endpoint.");
  if (baseURL !== undefined && !(/^https?:/.test(baseURL) && URL.canParse(baseURL)))
    throw stop("OPENAI_BASE_URL must be an address such as http://127.0.0.1:8080/v1.");
  const {
    default: Client,
    APIError,
    APIConnectionError,
    APIConnectionTimeoutError,
  } = await import("openai");
  const client = new Client({
    baseURL,
    apiKey: apiKey ?? "none",
    timeout: Math.ceil(timeoutSeconds * 1000),
    maxRetries: 3,
  });
  const { origin, pathname } = new URL(client.baseURL);
  const address = origin + pathname;
  const notAnApi = `${address} did not answer as an OpenAI-compatible API does, but with a web page or other text. Does OPENAI_BASE_URL end in /v1?`;

  function causeOf(error: unknown): string {
    if (error instanceof APIConnectionTimeoutError)
      return `${address} is too slow: it gave no reply within ${timeoutSeconds} s, four times running.`;
    if (error instanceof APIConnectionError)
      return `${address} cannot be reached. Is it running, and is OPENAI_BASE_URL right?`;
    if (!(error instanceof APIError))
      return error instanceof SyntaxError
        ? notAnApi
        : `${address} broke off its reply: ${messageOf(error)}`;
    const { status, message } = error;
    if (/<(?:!doctype|html)/i.test(message))
      return `${address} answered ${status} with an HTML page. Is it down, or is OPENAI_BASE_URL wrong?`;
    const said = `It said: ${quote(withoutKey(message), 300)}`;
    if (status === 401 || status === 403)
      return `${address} refused the key in OPENAI_API_KEY. ${said}`;
    if (status === 429)
      return `${address} is rate-limiting this key, or its quota is spent. ${said}`;
    return status >= 500
      ? `${address} keeps failing. ${said}`
      : `${address} does not offer the model ${quote(model)}. ${said}`;
  }

  /** Some models and servers refuse these settings, and are then asked without them. */
  const refused = new Set<string>();
  const tokens = { input: 0, output: 0 };
  async function ask(question: Question): Promise<Reply> {
    const { system, prompt, schema } = question;
    const settings = Object.entries({
      temperature: 0,
      response_format: schema && {
        type: "json_schema",
        json_schema: { name: "grade", strict: true, schema },
      },
    }).filter(([name, value]) => value !== undefined && !refused.has(name));
    const messages = [
      { role: "system" as const, content: system },
      { role: "user" as const, content: prompt },
    ];
    let completion: OpenAI.ChatCompletion;
    try {
      // A signal of its own, since the client leaves a listener on the one that it is given.
      const options = { signal: AbortSignal.any([signal]) };
      completion = await client.chat.completions.create(
        { model, messages, ...Object.fromEntries(settings) },
        options,
      );
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof APIError && [400, 413, 422].includes(error.status)))
        throw stop(causeOf(error));
      const message = error.message.replace(/schema/i, "response_format");
      const [setting] = settings.find(([name]) => message.includes(name)) ?? [];
      if (setting !== undefined) return refused.add(setting) && ask(question);
      if (/api.?key/i.test(message)) throw stop(`${address} refused the key in OPENAI_API_KEY.`);
      if (/model/i.test(message) && !/context|token|too long|filter|policy/i.test(message))
        throw stop(causeOf(error));
      return { fault: withoutKey(`The endpoint refused this item: ${error.message}`) };
    }
    const choice = completion?.choices?.[0];
    if (!choice) throw stop(notAnApi);
    tokens.input += completion.usage?.prompt_tokens ?? 0;
    tokens.output += completion.usage?.completion_tokens ?? 0;
    return JSON.parse(withoutKey(JSON.stringify({ model: completion.model, ...replyOf(choice) })));
  }

  async function probe(): Promise<void> {
    await client.models.list({ signal, maxRetries: 0 }).catch((error) => {
      // Not every endpoint lists its models, and not every key may.
      const isDown =
        error instanceof APIConnectionError && !(error instanceof APIConnectionTimeoutError);
      if (isDown || (error.status === 401 && !/permission|scope/i.test(error.message)))
        throw stop(causeOf(error));
    });
  }
  return { address, tokens, ask, probe };
}
