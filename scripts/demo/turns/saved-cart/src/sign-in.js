export const mergeCarts = (saved, current) => [
  ...saved.filter(({ sku }) => !current.some((line) => line.sku === sku)),
  ...current,
];
