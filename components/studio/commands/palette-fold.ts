import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** A person's choice, so it holds for all their workflows in this browser. */
export const usePaletteFold = create(persist(() => ({ isFolded: false }), { name: 'millrace.palette' }));

export const togglePalette = () => usePaletteFold.setState(({ isFolded }) => ({ isFolded: !isFolded }));
