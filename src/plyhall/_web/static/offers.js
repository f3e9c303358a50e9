export { News as Offers } from "./news.js";
