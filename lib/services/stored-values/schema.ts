import { z } from 'zod';
import { LIMITS } from '@/lib/limits';

export const storedKey = z
  .string()
  .min(1, 'A key cannot be empty')
  .max(LIMITS.storedKeyCharacters, `A key may have ${LIMITS.storedKeyCharacters} characters`)
  .refine((key) => !/\p{Cs}/u.test(key) && !key.includes('\0'), 'A key cannot hold a NUL or half a character');

export const storedValueView = z
  .object({ key: z.string(), value: z.unknown(), expiresAt: z.iso.datetime().nullable(), updatedAt: z.iso.datetime() })
  .meta({ id: 'StoredValue' });

export const storedValueInput = z.strictObject({
  key: storedKey,
  value: z.unknown().refine((value) => value !== undefined, 'Give a value'),
});

export type StoredValueView = z.infer<typeof storedValueView>;
