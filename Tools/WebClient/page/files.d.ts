// What the bundler makes of these files.
declare module "*.png" {
    const dataUrl: string;
    export default dataUrl;
}

declare module "*.tmj" {
    const map: { width: number; height: number; layers: { data?: number[] }[] };
    export default map;
}
