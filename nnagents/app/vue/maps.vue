<template>
  <div class="maps">
    <figure class="boundary">
      <figcaption>Decision boundary</figcaption>
      <div class="up"><span>{{ s.ends[0][1] }}</span><span>{{ s.axes[1] }}</span><span>{{ s.ends[1][1] }}</span></div>
      <canvas ref="output" width="315" height="315" role="img" aria-label="The output over the two inputs" @mousemove="hover"></canvas>
      <div class="across"><span>{{ s.ends[0][0] }}</span><span>{{ s.axes[0] }}</span><span>{{ s.ends[1][0] }}</span></div>
      <div v-if="!s.classes" class="across hint"><span>blue: low</span><span>red: high</span></div>
    </figure>
    <div :class="['hidden-maps', { few: s.hidden.length <= 2 }]">
      <figure v-for="node in s.hidden" :key="node.name">
        <canvas ref="hidden" :data-name="node.name" role="img" :aria-label="node.name + ' over the two inputs'"></canvas>
        <figcaption>{{ node.name }}</figcaption>
      </figure>
      <span v-if="s.more" class="hint">and {{ s.more }} more</span>
    </div>
  </div>
</template>
<script>
const CLASSES = [[0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167], [230, 159, 0], [86, 180, 233], [90, 90, 90]];
const towardsWhite = (colour, share) => colour.map((part) => 255 + (part - 255) * share);
const SHADES = Array.from({ length: 101 }, (_, i) => towardsWhite(i > 50 ? [214, 32, 32] : [32, 48, 208], Math.abs(i - 50) / 50));
const pixels = (colours) => new Uint32Array(Uint8Array.from(colours.flatMap((c) => [...towardsWhite(c, 0.6), 255])).buffer);
const CLASS_PIXELS = pixels(CLASSES), SHADE_PIXELS = pixels(SHADES);

function paint(canvas, values, palette) {
  const side = Math.sqrt(values.length), dots = Uint32Array.from(values, (value) => palette[value % palette.length]);
  if (canvas.width !== side) Object.assign(canvas, { width: side, height: side });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(dots.buffer), side), 0, 0);
  return canvas;
}

module.exports = {
  computed: { s() { return Object.freeze(JSON.parse(this.spec)); } },
  mounted() { this.draw(); },
  watch: { spec() { this.$nextTick(this.draw); } },
  methods: {
    draw() {
      const { s } = this, canvas = this.$refs.output;
      if (!canvas) return;
      const pen = canvas.getContext("2d"), size = canvas.width, colours = s.classes ? CLASSES : SHADES;
      this.scratch = this.scratch || document.createElement("canvas");
      pen.drawImage(paint(this.scratch, s.output, s.classes ? CLASS_PIXELS : SHADE_PIXELS), 0, 0, size, size);
      Object.assign(pen, { strokeStyle: "white", lineWidth: 1.5 });
      for (const [x, y, value] of s.points) {
        pen.beginPath();
        pen.arc(x * size, (1 - y) * size, s.points.length > 16 ? 4 : 10, 0, 7);
        pen.fillStyle = `rgb(${colours[value % colours.length]})`;
        pen.fill();
        pen.stroke();
      }
      for (const small of this.$refs.hidden || []) paint(small, s.hidden.find((node) => node.name === small.dataset.name).shades, SHADE_PIXELS);
    },
    hover({ target, offsetX, offsetY }) {
      const { side, output, bounds: [low, high], classes } = this.s, cell = (at) => Math.floor((side * at) / target.clientWidth);
      const value = output[side * cell(offsetY) + cell(offsetX)];
      target.title = classes ? `class ${value + 1}` : `output ${(low + ((high - low) * value) / 100).toFixed(2)}`;
    },
  },
};
</script>
