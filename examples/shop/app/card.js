export const card = (tea) => `
  <a class="card" href="/teas/${tea.id}">
    <img src="/img/${tea.id}.svg" alt="A cup of ${tea.name}" width="480" height="360">
    <h3>${tea.name} <span>£${tea.price}</span></h3>
    <p>${tea.taste}. From ${tea.origin}.</p>
  </a>`;
