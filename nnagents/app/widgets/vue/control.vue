<template>
  <div :class="['control', 'is-' + s.kind, { waiting: s.waiting, refused: s.message }]" :title="s.help">
    <template v-if="s.kind === 'slider'">
      <input type="range" :aria-label="s.caption" :min="ends[0]" :max="ends[1]" :step="s.range[2]" :value="position"
             v-on="sliding" />
      <span>{{ s.caption }}</span>
      <input type="text" :aria-label="s.caption + ' value'" v-bind="box" v-on="typing" :value="shown" />
    </template>
    <template v-else-if="s.kind === 'speed'">
      <span>{{ s.stops[shown] }}</span>
      <input type="range" :aria-label="s.caption" :aria-valuetext="s.stops[shown]" min="0" :max="s.stops.length - 1"
             :value="shown" v-on="sliding" />
    </template>
    <label v-else-if="s.kind === 'switch'" @pointerdown="meant = !shown" @keydown="meant = null">
      <input type="checkbox" role="switch" v-model="shown" @change="flip" /> {{ s.caption }}
    </label>
    <template v-else>
      <span>{{ s.caption }}</span>
      <select v-if="s.kind === 'chooser'" :aria-label="s.caption" v-model="shown" @change="send(shown)">
        <option v-for="option in s.options" :key="option" :value="option" :title="refusals.get(option)"
                :disabled="Boolean(refusals.get(option))">{{ labels.get(option) || option }}</option>
      </select>
      <input v-else type="text" :aria-label="s.caption" v-bind="box" v-on="typing" :value="shown" />
    </template>
    <div v-if="s.message" :class="['reason', { above: isLow(), leftward: isFarRight() }]" role="status">{{ s.message }}</div>
  </div>
</template>
<script>
// It shows what the user is doing until the server has answered the last change, and from then on what the server says.
const THROTTLE = 120, PATIENCE = 5000;

module.exports = {
  data() { return { shown: null, meant: null, position: 0, ends: [0, 1] }; },
  computed: {
    s() { return JSON.parse(this.spec); },
    labels() { return new Map(Object.entries(this.s.labels || {})); },
    refusals() { return new Map(Object.entries(this.s.refusals || {})); },
    box() { return { placeholder: this.s.placeholder, "aria-invalid": String(Boolean(this.s.message)), spellcheck: false }; },
    // A drag that ends where it began has no change event.
    sliding() { return { input: this.slide, change: this.release, pointerup: this.release, pointercancel: this.release }; },
    typing() { return { input: this.type, keydown: this.key, blur: () => this.isEdited && this.enter(false) }; },
  },
  created() { this.sent = this.s.answered; this.follow(); },
  beforeDestroy() { clearTimeout(this.throttle); clearTimeout(this.impatience); },
  watch: {
    spec() { this.follow(); },
    // The alert that comes with it takes some room from the page.
    "s.message"() { setTimeout(() => this.$el.matches(":focus-within") && this.$el.scrollIntoView({ block: "nearest" }), THROTTLE); },
  },
  methods: {
    follow() {
      const { answered, draft, value, range } = this.s;
      if (answered < this.sent || this.isEdited || this.isDragged) return;
      this.shown = draft === undefined ? value : draft;
      if (!range) return;
      this.position = value === "" || isNaN(value) ? range[0] : Number(value);
      this.ends = [Math.min(range[0], this.position), Math.max(range[1], this.position)];
    },
    send(value) {
      this.isEdited = false;
      this.changed({ value, number: ++this.sent });
      clearTimeout(this.impatience); // if the change is lost with the connection, show what is in force
      this.impatience = setTimeout(() => { this.sent = this.s.answered; this.follow(); }, PATIENCE);
    },
    // It may have been switched while the button was down, by the text of the box that was left.
    flip({ target }) {
      [this.shown, this.meant] = [this.meant ?? target.checked, null];
      this.send((target.checked = this.shown));
    },
    isLow() { return this.$el?.getBoundingClientRect().bottom > innerHeight - 130; },
    isFarRight() { return this.$el?.getBoundingClientRect().left > innerWidth - 190; },
    type({ target: { value }, inputType, data }) {
      this.isRetyped = (this.isEdited && this.isRetyped) || value === (data ?? "");
      [this.shown, this.isEdited, this.hasGrown] = [value, true, inputType?.startsWith("insert")];
    },
    // Taking a slip back changes nothing, but typing the same seed again does: all of it, or a part and Enter.
    enter(byKey) {
      const isMeant = this.hasGrown && (byKey || this.isRetyped);
      this.send(this.isEdited && this.shown === this.s.value && !isMeant ? null : this.shown);
    },
    key({ key, isComposing }) {
      if (key === "Enter" && !isComposing) this.enter(true);
      if (key === "Escape") this.send(null);
    },
    slide({ target }) {
      this.isDragged = true;
      this.shown = this.position = target.value;
      this.throttle = this.throttle || setTimeout(() => { this.throttle = null; this.send(this.shown); }, THROTTLE);
    },
    release({ target }) {
      if (!this.isDragged) return;
      clearTimeout(this.throttle);
      [this.throttle, this.isDragged] = [null, false];
      this.send(target.value);
    },
  },
};
</script>
