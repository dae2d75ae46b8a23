// What the bundler makes of these files.
declare module "*.png" {
    const dataUrl: string;
    export default dataUrl;
}

/** The sample's .tmj files, which build.js puts in. */
declare const SAMPLE_MAP_FILES: import("./tileMap.js").TiledFile[];
