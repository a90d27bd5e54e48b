export * from '@/lib/rights';
