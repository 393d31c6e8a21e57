<template>
  <label class="control upload">{{ caption }}<input type="file" :accept="accept" @change="send" /></label>
</template>
<script>
module.exports = {
  methods: {
    async send({ target }) {
      const file = target.files[0];
      if (!file) return;
      // One that is too large is only named, so that the server can refuse it at once.
      const bytes = file.size > this.limit ? new ArrayBuffer(0) : await file.arrayBuffer();
      this.chosen({ name: file.name, size: file.size }, [bytes]);
      target.value = "";
    },
  },
};
</script>
