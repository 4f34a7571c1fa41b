/** log Γ(x) for x > 0, by Stirling's series once the recurrence has raised x enough. */
export function logGamma(x: number): number {
  let raised = x;
  let product = 1;
  for (; raised < 7; raised++) product *= raised;
  const series = 1 / (12 * raised) - 1 / (360 * raised * raised * raised);
  return (raised - 0.5) * Math.log(raised) - raised + Math.log(2 * Math.PI) / 2 + series - Math.log(product);
}
