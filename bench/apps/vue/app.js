import { createApp } from 'vue';
import { createRouter, createWebHistory } from 'vue-router';

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: '/', component: { template: '<h1>Choose a recipe</h1>' } },
    { path: '/recipes/:name/', component: () => import('./recipe.js'), props: true },
  ],
});

createApp({
  data: () => ({ names: [] }),
  async created() {
    this.names = await (await fetch('/api/recipes.json')).json();
  },
  template: `
    <nav><router-link v-for="name in names" :to="'/recipes/' + name + '/'">{{ name }} </router-link></nav>
    <router-view />`,
})
  .use(router)
  .mount('#app');
