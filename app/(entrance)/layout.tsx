export { Standalone as default } from '@/components/shell/standalone';
