export { ConsoleFrame as default } from '@/components/console/frame';
