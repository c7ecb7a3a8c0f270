import type { Device } from "../../contract/browsing/devices.ts";
import type { Tab } from "./tab.ts";

export interface Screen {
  width: number;
  height: number;
  scale: number;
  mobile: boolean;
  touch: boolean;
  device?: Device;
}

export const DEFAULT_SCREEN: Screen = { width: 1280, height: 720, scale: 1, mobile: false, touch: false };

export function sizeScreen({ session }: Tab, { width, height, scale, mobile, touch }: Screen): Promise<unknown>[] {
  const screenOrientation =
    width > height
      ? { type: "landscapePrimary" as const, angle: mobile ? 90 : 0 }
      : { type: "portraitPrimary" as const, angle: 0 };
  const metrics = {
    width,
    height,
    screenWidth: width,
    screenHeight: height,
    deviceScaleFactor: scale,
    mobile,
    screenOrientation,
  };
  return [
    session.send("Emulation.setDeviceMetricsOverride", metrics),
    ...(touch ? [session.send("Emulation.setTouchEmulationEnabled", { enabled: true, maxTouchPoints: 5 })] : []),
  ];
}
