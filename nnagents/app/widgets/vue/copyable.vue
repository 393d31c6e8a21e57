<template>
  <div class="copyable">
    <pre>{{ whole }}</pre>
    <button type="button" class="button small" @click="copy">{{ copied === whole ? "copied" : caption }}</button>
  </div>
</template>
<script>
module.exports = {
  data() { return { copied: null }; },
  computed: { whole() { return this.words.startsWith("/") ? location.origin + window.solara.rootPath + this.words : this.words; } },
  methods: { copy() { navigator.clipboard.writeText(this.whole).then(() => (this.copied = this.whole)); } },
};
</script>
