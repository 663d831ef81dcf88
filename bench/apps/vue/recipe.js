export default {
  props: ['name'],
  data: () => ({ steps: null }),
  async created() {
    this.steps = await (await fetch(`/api/${this.name}.json`)).json();
  },
  template: `
    <h1>How to make {{ name }}</h1>
    <transition mode="out-in" :duration="400">
      <ol v-if="steps"><li v-for="step in steps">{{ step }}</li></ol>
      <p v-else>Loading</p>
    </transition>`,
};
