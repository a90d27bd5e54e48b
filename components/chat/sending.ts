import type { KeyboardEvent } from 'react';

/** Enter also confirms a word in an input method, which Safari reports only by the key code. */
export const isSendKey = ({ key, shiftKey, nativeEvent, keyCode }: KeyboardEvent) =>
  key === 'Enter' && !shiftKey && !nativeEvent.isComposing && keyCode !== 229;

/** `randomUUID` exists only on HTTPS and localhost. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join('');
