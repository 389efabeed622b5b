import type { Link, Page } from "../../report/html/shell.ts";
import type { RouteRequest } from "../http/route.ts";
import { projectUrl, runUrl } from "../runs/view.ts";

const FORM_SUFFIX = /\.(html|json|md|csv|svg)$/;

export type Form = "html" | "json" | "md" | "csv" | "svg";

/** Splits the last part of a path into a name and the form that is asked for. */
export function splitForm(part: string): [name: string, form: Form] {
  const suffix = FORM_SUFFIX.exec(part);
  return suffix ? [part.slice(0, suffix.index), suffix[1] as Form] : [part, "html"];
}

/** A checker named like a form, such as `rubric.md`, has its page at `rubric.md.html`. */
export function checkerUrl(base: string, project: string, name: string, form?: Form): string {
  const suffix = form ?? (FORM_SUFFIX.test(name) ? "html" : undefined);
  return `${projectUrl(base, project)}/checkers/${encodeURIComponent(name)}${suffix ? `.${suffix}` : ""}`;
}

type Parameters = Record<string, string | number | null | undefined>;

const suffixOf = (form: Form | undefined): string => (form && form !== "html" ? `.${form}` : "");

/** Every link from one of a project's pages to another, so that all can carry what a reader needs. */
export class Links {
  readonly #base: string;
  readonly #project: string;

  constructor({ base, project }: RouteRequest) {
    this.#base = base;
    this.#project = project.name;
  }

  #to(url: string, parameters: Parameters = {}): string {
    const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
    const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    return given.length > 0 ? `${url}?${query}` : url;
  }

  project(parameters?: Parameters): string {
    return this.#to(projectUrl(this.#base, this.#project), parameters);
  }

  run(run: string, form?: Form, parameters?: Parameters): string {
    return this.#to(runUrl(this.#base, this.#project, run) + suffixOf(form), parameters);
  }

  checker(name: string, form?: Form, parameters?: Parameters): string {
    return this.#to(checkerUrl(this.#base, this.#project, name, form), parameters);
  }

  latest(name: string, parameters?: Parameters): string {
    const checker = `${projectUrl(this.#base, this.#project)}/checkers/${encodeURIComponent(name)}`;
    return this.#to(`${checker}/latest`, parameters);
  }

  comparison(older: string, newer: string, form?: Form, parameters?: Parameters): string {
    const path = `/compare/${older}/${newer}${suffixOf(form)}`;
    return this.#to(projectUrl(this.#base, this.#project) + path, parameters);
  }

  api(path: string, parameters?: Parameters): string {
    return this.#to(`${this.#base}/v1/projects/${this.#project}${path}`, parameters);
  }

  /** From the project down, by way of a checker if there is one. */
  trail(checker?: string, ...rest: Link[]): Page["trail"] {
    return [
      { text: this.#project, href: this.project() },
      ...(checker === undefined ? [] : [{ text: checker, href: this.checker(checker) }]),
      ...rest,
    ];
  }
}
