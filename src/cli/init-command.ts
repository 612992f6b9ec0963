import type { Command } from 'commander';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a small controller and its test, to start from')
    .argument('[folder]', 'where to write them', '.')
    .action(async (folder: string) => {
      const { writeExample } = await import('./init-example.js');
      process.stdout.write(writeExample(folder));
    });
}
