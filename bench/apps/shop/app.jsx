import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import './app.css';

const id = Number(location.pathname.split('/')[2] ?? 0);

function Card({ product }) {
  return (
    <li>
      <img src={`/img/${product.id}.svg`} alt="" width="120" height="90" />
      <a href={`/product/${product.id}/`}>{product.name}</a> ${product.price}
    </li>
  );
}

// The reviews are the page's last content: they follow the data by 300 ms.
function Reviews({ reviews }) {
  const [shown, setShown] = useState(false);
  useEffect(() => void setTimeout(setShown, 300, true), []);
  return shown && <section id="reviews">{reviews.map((text) => <p key={text}>{text}</p>)}</section>;
}

function Page() {
  const [product, setProduct] = useState();
  useEffect(() => void fetch(`/api/${id}.json`).then((r) => r.json()).then(setProduct), []);
  if (!product) return <p>Loading</p>;
  return (
    <main>
      <title>{product.name}</title>
      <nav><a href="/">Shop</a></nav>
      <h1>{product.name}</h1>
      <p>{product.text}</p>
      <ul>{product.related.map((p) => <Card key={p.id} product={p} />)}</ul>
      <Reviews reviews={product.reviews} />
    </main>
  );
}

createRoot(document.getElementById('app')).render(<Page />);
