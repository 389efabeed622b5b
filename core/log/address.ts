/** Takes apart the address of a project or a run: its page, any of its forms, or its API path. */
export function parseAddress(
  address: string,
): { url: string; project: string; run?: string; token?: string } | null {
  const found =
    /^(https?:\/\/[^?#]+?)\/(?:p|v1\/projects)\/([\w-]+)(?:\/runs\/(run_\w+)[^?#]*|\/(?:log\/?)?)?(?:[?#].*)?$/.exec(
      address,
    );
  return (
    found && {
      url: found[1] as string,
      project: found[2] as string,
      run: found[3],
      token: /[?&]token=([\w.-]+)/.exec(address)?.[1],
    }
  );
}

/** A member of a link's fragment, such as `#key=…`. A key holds plus signs, which are no spaces here. */
export const fromFragment = (link: string, name: string): string | undefined =>
  new URLSearchParams(link.split("#")[1]?.replaceAll("+", "%2B")).get(name) ?? undefined;
