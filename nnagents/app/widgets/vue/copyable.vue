<template>
  <div class="copyable">
    <pre>{{ whole }}</pre>
    <button type="button" class="button small" @click="ask">{{ copied === whole ? "copied" : caption }}</button>
  </div>
</template>
<script>
// The click may have left a box, whose text has yet to come back in the words.
const PATIENCE = 1500;

module.exports = {
  data() { return { copied: null }; },
  computed: { whole() { return this.words.startsWith("/") ? location.origin + window.solara.rootPath + this.words : this.words; } },
  watch: { whole() { if (performance.now() < this.wantedUntil) this.copy(this.whole); } },
  methods: {
    ask() {
      this.wantedUntil = performance.now() + PATIENCE;
      this.copy(this.whole);
    },
    copy(text) { navigator.clipboard.writeText(text).then(() => (this.copied = text), () => (this.copied = null)); },
  },
};
</script>
