export { type Keys, loadKeys } from './keys';
export { hashPassword, sealWithPassphrase, unsealWithPassphrase, verifyPassword } from './passwords';
export { seal, unseal } from './seal';
export { hashToken, isSameToken, newToken, sign } from './tokens';
export type { VaultCipher } from './vault-key';
