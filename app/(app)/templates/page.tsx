import { Gallery } from '@/components/gallery/gallery';

export const metadata = { title: 'Templates' };

export default function Page() {
  return <Gallery />;
}
