<template>
  <label class="control upload">{{ caption }}<input type="file" :accept="accept" @change="send" /></label>
</template>
<script>
const PIECE = 4e6; // the server drops a message of over 16 MiB without a word

module.exports = {
  methods: {
    async send({ target }) {
      const file = target.files[0];
      if (!file) return;
      // One that is too large is only named, so that the server can refuse it at once.
      const bytes = file.size > this.limit ? new ArrayBuffer(0) : await file.arrayBuffer();
      for (let start = 0, last = false; !last; start += PIECE) {
        last = start + PIECE >= bytes.byteLength;
        this.sent({ name: file.name, size: file.size, start, last }, [bytes.slice(start, start + PIECE)]);
      }
      target.value = "";
    },
  },
};
</script>
