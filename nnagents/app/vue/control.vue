<template>
  <div :class="['control', 'is-' + s.kind, { waiting: s.waiting }]" :title="s.help">
    <template v-if="s.kind === 'slider'">
      <input type="range" :aria-label="s.caption" :min="s.range[0]" :max="Math.max(s.range[1], Number(s.value))"
             :step="s.range[2]" :value="shown || s.range[0]" @input="slide" @change="finish" />
      <span>{{ s.caption }}</span>
      <input type="text" :aria-label="s.caption + ' value'" :placeholder="s.placeholder" v-model="shown" @change="finish" />
    </template>
    <template v-else-if="s.kind === 'speed'">
      <span>{{ s.stops[shown] }}</span>
      <input type="range" :aria-label="s.caption" :aria-valuetext="s.stops[shown]" min="0" :max="s.stops.length - 1"
             :value="shown" @input="slide" @change="finish" />
    </template>
    <label v-else-if="s.kind === 'switch'">
      <input type="checkbox" role="switch" v-model="shown" @change="changed(shown)" /> {{ s.caption }}
    </label>
    <template v-else>
      <span>{{ s.caption }}</span>
      <select v-if="s.kind === 'chooser'" :aria-label="s.caption" v-model="shown" @change="changed(shown)">
        <option v-for="option in s.options" :key="option" :value="option">{{ option }}</option>
      </select>
      <input v-else type="text" :aria-label="s.caption" :placeholder="s.placeholder" v-model="shown" @change="finish" />
    </template>
  </div>
</template>
<script>
module.exports = {
  data() { return { shown: null, sliding: null }; },
  computed: { s() { return JSON.parse(this.spec); } },
  watch: {
    spec: { immediate: true, handler() { if (!this.sliding) this.shown = this.s.value; } },
  },
  methods: {
    slide(event) {
      // A drag makes more events than the server should have to answer.
      this.shown = event.target.value;
      if (Date.now() - (this.sliding || 0) < 120) return;
      this.sliding = Date.now();
      this.changed(this.shown);
    },
    finish(event) {
      this.sliding = null;
      this.changed(event.target.value);
    },
  },
};
</script>
