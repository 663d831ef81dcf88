// Builds the whole page, which is therefore blank without this script.
import { card } from "/app/card.js";

const teas = await (await fetch("/data/teas.json")).json();
const kinds = ["All", ...new Set(teas.map((tea) => tea.kind))];

document.querySelector("#app").innerHTML = `
  <header>
    <a class="brand" href="/">Quiet Kettle</a>
    <nav>
      <a href="/teas/">Teas</a>
      <a href="/teaware">Teaware</a>
      <a href="/finder">Tea finder</a>
      <a href="/brewing">Brewing</a>
      <a href="/cart/">Cart</a>
    </nav>
  </header>
  <main>
    <h1>Find your tea</h1>
    <p>Green for a clear morning, black for a slow one, herbal for the evening.</p>
    <label>Kind of tea <select>${kinds.map((kind) => `<option>${kind}</option>`).join("")}</select></label>
    <h2>Our suggestions</h2>
    <div class="cards"></div>
  </main>`;

function show(kind) {
  const chosen = teas.filter((tea) => kind === "All" || tea.kind === kind);
  document.querySelector(".cards").innerHTML = chosen.map(card).join("");
}

document.querySelector("select").addEventListener("change", (event) => show(event.target.value));
show("All");
