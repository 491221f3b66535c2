// What this browser remembers. It may refuse to, and then it is kept only while the page is open.

function shelf(open) {
  const inPage = new Map();
  const attempt = (use) => {
    try {
      return use(open());
    } catch {
      return null; // storage is off or full
    }
  };
  return {
    get: (key) => attempt((store) => JSON.parse(store.getItem(`arena ${key}`))) ?? inPage.get(key) ?? null,
    set(key, value) {
      inPage.set(key, value);
      attempt((store) => store.setItem(`arena ${key}`, JSON.stringify(value)));
    },
    clear() {
      inPage.clear();
      attempt((store) => store.clear());
    },
  };
}

export const forGood = shelf(() => localStorage);
export const forThisTab = shelf(() => sessionStorage);
