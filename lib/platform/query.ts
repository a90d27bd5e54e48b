/** Sets one parameter of an address. The rest of its query stays as it was written, and so does what is no address. */
export function withParameter(address: string, name: string, value: string): string {
  const url = URL.parse(address);
  if (!url) return address;
  const pairs = url.search.slice(1).split('&');
  const others = pairs.filter((pair) => pair && !new URLSearchParams(pair).has(name));
  url.search = [...others, new URLSearchParams({ [name]: value })].join('&');
  return url.href;
}
