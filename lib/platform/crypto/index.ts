export { type Keys, loadKeys } from './keys';
export { hashPassword, verifyPassword } from './passwords';
export { seal, unseal } from './seal';
export { hashToken, newToken } from './tokens';
