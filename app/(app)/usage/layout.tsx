export { UsageFrame as default } from '@/components/usage/frame';
