<template><span hidden></span></template>
<script>
// Asks for the next frame once the last has arrived and its time is up. One request is in flight at most.
module.exports = {
  mounted() { this.plan(); },
  beforeDestroy() { clearTimeout(this.timer); },
  watch: { beat() { this.plan(); } },
  methods: {
    plan() {
      const { running, frame, seconds } = JSON.parse(this.beat);
      clearTimeout(this.timer);
      if (!running) this.askedAfter = null;
      if (!running || frame === this.askedAfter) return;
      this.timer = setTimeout(() => {
        Object.assign(this, { asked: Date.now(), askedAfter: frame });
        this.due(null);
      }, Math.max(0, (this.asked || 0) + 1000 * seconds - Date.now()));
    },
  },
};
</script>
