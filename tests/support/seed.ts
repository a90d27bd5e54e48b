import fc from 'fast-check';

// No property is left to chance, but for a longer search.
if (!process.env.FUZZ) fc.configureGlobal({ seed: 1 });
