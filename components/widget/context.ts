import { createContext, useContext } from 'react';
import type { ChatLook } from '@/lib/nodes/trigger/web-chat/definition';
import type { Visit } from './visit';

export interface Chat {
  visit: Visit;
  look: ChatLook;
}

export const ChatContext = createContext(undefined as unknown as Chat);
export const useChat = () => useContext(ChatContext);
