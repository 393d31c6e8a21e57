<template>
  <figure :class="['plot', { even: f.square, large }]" :aria-label="f.heading">
    <figcaption>{{ f.heading }}{{ f.more }}
      <button type="button" class="save" title="Save it as SVG." aria-label="save as SVG" @click="saved(null)">↓</button>
      <button type="button" :title="large ? 'Back (Escape)' : 'Enlarge it. The wheel then zooms.'" :aria-label="large ? 'shrink' : 'enlarge'"
              @click="large = !large" @keydown.esc="large = false">{{ large ? "✕" : "⤢" }}</button>
    </figcaption>
    <div class="sheet">
      <ul v-if="f.key.length" class="key">
        <li v-if="f.keyTitle">{{ f.keyTitle }}:</li>
        <li v-for="(entry, i) in f.key" :key="i"><i :class="entry.shape" :style="{ color: entry.colour }"></i>{{ entry.name }}</li>
      </ul>
      <div class="up">{{ f.up }}</div>
      <div class="canvas" :style="{ minHeight: f.height + 'px' }"><div ref="canvas"></div></div>
      <div class="across">{{ f.across }}</div>
    </div>
  </figure>
</template>
<script>
const NARROW = 190; // pixels, in which five numbers run together and a mark of many lines hides the curves
const TWO_LINES = { height: 26, lineOverflow: "truncate" };

function written(value) {
  if (typeof value !== "number") return Array.isArray(value) ? value.map(written).join(", ") : "none";
  const size = Math.abs(value), isExtreme = size && (size < 1e-4 || size >= 1e10);
  if (isExtreme) return Number(value.toPrecision(4)).toExponential();
  return value.toLocaleString("en", size < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });
}

// The ticks of a run that has diverged come with rounding noise, even the one at 0.
function tidyHugeTicks({ series, yAxis: [axis] }) {
  const sizes = series.filter(({ type }) => type === "line").flatMap(({ data }) => data.map(([, y]) => Math.abs(y)));
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  if (axis.type === "value" && largest >= 1e10) axis.axisLabel.formatter = (tick) => written(Math.abs(tick) < 1e-9 * largest ? 0 : tick);
}

function whisker(_, api) {
  const off = api.value(4) * api.size([0, 1])[1];
  const [x1, y1] = api.coord([api.value(0), api.value(1)]), [x2, y2] = api.coord([api.value(2), api.value(3)]);
  return { type: "line", shape: { x1, y1: y1 + off, x2, y2: y2 + off }, style: { stroke: "#222", lineWidth: 1.5 } };
}

function band({ outline, color }) {
  return (_, api) => ({ type: "polygon", silent: true, shape: { points: outline.map((point) => api.coord(point)) }, style: { fill: color, opacity: 0.2 } });
}

function enlarge(option) {
  for (const axis of [option.xAxis, ...option.yAxis]) Object.assign(axis.axisLabel, { fontSize: 20, lineHeight: 22 });
  for (const series of option.series) {
    for (const label of [series.label, series.markLine?.label].filter(Boolean)) Object.assign(label, { fontSize: 20, lineHeight: 22 });
    for (const { label } of series.data.filter((item) => item?.label)) Object.assign(label, label.enlarged);
    if (series.lineStyle) series.lineStyle.width *= 2.5;
    if (series.symbolSize) series.symbolSize *= 1.8;
  }
  Object.assign(option.grid, { top: 20, right: option.grid.right + 24 });
  option.dataZoom = [{ type: "inside", filterMode: "none" }];
}

module.exports = {
  data() { return { large: false }; },
  computed: { f() { return JSON.parse(this.frame); } },
  mounted() {
    requirejs([`${window.solara.cdn}/echarts@5.4.0/dist/echarts.min.js`], (echarts) => {
      if (!this.$refs.canvas) return;
      this.chart = echarts.init(this.$refs.canvas);
      this.resizing = new ResizeObserver(() => { this.chart.resize(); this.draw(); });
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
    large() { this.$nextTick(this.draw); },
  },
  methods: {
    draw() {
      const option = JSON.parse(this.option);
      if (this.large) enlarge(option);
      const { clientWidth, clientHeight } = this.$refs.canvas, isNarrow = clientWidth < NARROW;
      Object.assign(option.series.at(-1).markLine.label, { width: clientHeight - 40, overflow: "break" }, isNarrow && TWO_LINES);
      if (isNarrow) option.xAxis.splitNumber = 2;
      tidyHugeTicks(option);
      // Merging keeps the tooltip, but would keep series and limits that have gone too.
      const shape = JSON.stringify([option.yAxis, !option.yAxis[0].axisLabel.formatter, option.xAxis, option.series.map(({ name, type }) => [name, type])]);
      option.tooltip.valueFormatter = written;
      for (const axis of [option.xAxis, ...option.yAxis].filter(({ type }) => type !== "category")) {
        axis.axisPointer = { label: { formatter: ({ value }) => written(value) } };
        if (axis.type === "log") axis.axisLabel.formatter = written;
      }
      for (const series of option.series) if (series.type === "custom") series.renderItem = series.outline ? band(series) : whisker;
      this.chart.setOption(option, shape !== this.shape);
      this.shape = shape;
    },
  },
};
</script>
