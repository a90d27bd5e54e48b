import { createContext } from 'react';
import type { StudioStore } from '../state/store';

/** The store that the nearest canvas edits. A viewer has none, even when it is opened inside the editor. */
export const EditingContext = createContext<StudioStore | undefined>(undefined);
