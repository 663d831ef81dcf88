document.querySelector("#timetable").innerHTML = `
  <h2>Heat and time for each tea</h2>
  <table>
    <tr><th>Tea</th><th>Water</th><th>Steep</th></tr>
    <tr><td><a href="/teas/sencha">Sencha</a></td><td>75 °C</td><td>1 min</td></tr>
    <tr><td><a href="/teas/assam">Assam</a></td><td>100 °C</td><td>4 min</td></tr>
    <tr><td><a href="/teas/oolong">High mountain oolong</a></td><td>90 °C</td><td>3 min</td></tr>
    <tr><td><a href="/teas/silver-needle">Silver needle</a></td><td>80 °C</td><td>5 min</td></tr>
    <tr><td><a href="/teas/rooibos">Rooibos</a></td><td>100 °C</td><td>6 min</td></tr>
    <tr><td><a href="/teas/hibiscus">Hibiscus</a></td><td>100 °C</td><td>7 min</td></tr>
  </table>`;
