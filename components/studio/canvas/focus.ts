/** Puts the keyboard on a node or a note of the canvas, from where the arrows move it. */
export function focusNode(id: string | undefined): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  document.querySelector<HTMLElement>(`.react-flow__node[data-id="${id}"]`)?.focus({ preventScroll: true });
}
