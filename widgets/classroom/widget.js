/** An activity's panel as a notebook's widget. */
import { speak } from "../shell/say.js";
import { ActivityPanel } from "./activities.js";

export default {
  /** @param {{model: any, el: HTMLElement}} widget */
  render({ model, el }) {
    speak(model.get("words"));
    const panel = new ActivityPanel(el, (request) => model.send(request));
    const draw = () => panel.draw(model.get("view"));
    draw();
    model.on("change:view", draw);
    return () => model.off("change:view", draw);
  },
};
