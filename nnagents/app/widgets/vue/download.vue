<template><span hidden></span></template>
<script>
module.exports = {
  watch: {
    file() {
      const { name, text } = JSON.parse(this.file);
      const save = (blob) => {
        const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000);
      };
      if (text === null) document.querySelector(".view").__vue__.picture(save);
      else save(new Blob([text]));
    },
  },
};
</script>
