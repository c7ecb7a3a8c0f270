export interface Device {
  id: string;
  name: string;
  width: number;
  height: number;
  deviceScaleFactor: number;
  mobile: boolean;
}

const SCREENS: [name: string, width: number, height: number, scale: number, mobile: boolean][] = [
  ["iPhone SE", 375, 667, 2, true],
  ["iPhone 13", 390, 844, 3, true],
  ["iPhone 14", 390, 844, 3, true],
  ["iPhone 14 Pro", 393, 852, 3, true],
  ["iPhone 14 Pro Max", 430, 932, 3, true],
  ["iPhone 15", 393, 852, 3, true],
  ["iPhone 15 Pro", 393, 852, 3, true],
  ["iPhone 15 Pro Max", 430, 932, 3, true],
  ["iPhone 16 Pro", 402, 874, 3, true],
  ["Pixel 7", 412, 915, 2.625, true],
  ["Pixel 8", 412, 915, 2.625, true],
  ["Galaxy S23", 360, 780, 3, true],
  ["Galaxy S24", 360, 780, 3, true],
  ["iPad Mini", 744, 1133, 2, true],
  ["iPad Air", 820, 1180, 2, true],
  ["iPad Pro 11", 834, 1194, 2, true],
  ["iPad Pro 12", 1024, 1366, 2, true],
  ["MacBook Air", 1440, 900, 2, false],
  ["MacBook Pro 14", 1512, 982, 2, false],
  ["MacBook Pro 16", 1728, 1117, 2, false],
  ["Laptop", 1366, 768, 1, false],
  ["Desktop HD", 1280, 720, 1, false],
  ["Desktop FHD", 1920, 1080, 1, false],
  ["Desktop QHD", 2560, 1440, 1, false],
  ["Desktop 4K", 3840, 2160, 1, false],
];

export const DEVICES: Device[] = SCREENS.map(([name, width, height, deviceScaleFactor, mobile]) => ({
  id: name.toLowerCase().replaceAll(" ", "_"),
  name,
  width,
  height,
  deviceScaleFactor,
  mobile,
}));
