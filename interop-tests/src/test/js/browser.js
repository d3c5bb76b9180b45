import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { serve } from './serve.js';

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim(),
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});
const page = await browser.newPage({ viewport: { width: 1200, height: 570 } });
const errors = [];
const reads = new Set();
page.on('pageerror', (error) => errors.push(error.message));
page.on('request', (request) => request.method() === 'GET' && reads.add(new URL(request.url()).pathname));

await serve({
  open: async (url) => void (await page.goto(url)),

  click: (selector) => page.click(selector),

  async submit(fields) {
    for (const [name, value] of Object.entries(fields)) await page.fill(`input[name=${name}]`, value);
    await page.click('#save');
    await page.waitForFunction(() => document.querySelector('input[name=name]').value === '');
  },

  texts: (selector) => page.locator(selector).allTextContents(),

  screenshot: async (path) => void (await page.screenshot({ path, animations: 'disabled' })),

  traffic: () => ({ errors, reads: [...reads] }),
});
