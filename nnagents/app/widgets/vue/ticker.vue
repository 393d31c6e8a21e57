<template><span hidden></span></template>
<script>
// Asks for the next frame once the last has arrived and its time is up. It names the frame that it has, so it can ask
// again in case the request was lost, and the server answers only once.
const PATIENCE = 3000;

module.exports = {
  mounted() { this.plan(); },
  beforeDestroy() { clearTimeout(this.timer); },
  watch: { beat() { this.plan(); } },
  methods: {
    plan() {
      const { running, frame, seconds } = JSON.parse(this.beat);
      clearTimeout(this.timer);
      if (!running) return (this.askedAfter = null);
      const wait = frame === this.askedAfter ? Math.max(PATIENCE, 1000 * seconds) : 1000 * seconds;
      this.timer = setTimeout(() => {
        Object.assign(this, { asked: Date.now(), askedAfter: frame });
        this.due(frame);
        this.plan();
      }, Math.max(0, (this.asked || 0) + wait - Date.now()));
    },
  },
};
</script>
