<template>
  <figure class="plot" :aria-label="heading">
    <figcaption>{{ heading }}</figcaption>
    <div class="canvas"><div ref="canvas"></div></div>
  </figure>
</template>
<script>
module.exports = {
  mounted() {
    requirejs([`${window.solara.cdn}/echarts@5.4.0/dist/echarts.min.js`], (echarts) => {
      if (!this.$refs.canvas) return;
      this.chart = echarts.init(this.$refs.canvas);
      this.resizing = new ResizeObserver(() => this.chart.resize());
      this.resizing.observe(this.$refs.canvas);
      this.draw();
    });
  },
  beforeDestroy() {
    if (!this.chart) return;
    this.resizing.disconnect();
    this.chart.dispose();
  },
  watch: {
    option() { if (this.chart) this.draw(); },
  },
  methods: {
    draw() {
      const option = JSON.parse(this.option);
      // Merging keeps the tooltip and the legend's choices, but would keep series and limits that have gone too.
      const shape = JSON.stringify([option.yAxis, option.xAxis, option.series.map((series) => series.name)]);
      this.chart.setOption(option, shape !== this.shape);
      this.shape = shape;
    },
  },
};
</script>
