<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import SquareCheck from "@lucide/svelte/icons/square-check";
  import Mentions from "../mentions/Mentions.svelte";
  import { t } from "../text";
  import Code from "./Code.svelte";
  import Link from "./Link.svelte";
  import type { Node } from "./nodes";
  import Nodes from "./Nodes.svelte";
  import Table from "./Table.svelte";

  const { nodes }: { nodes: Node[] } = $props();
</script>

{#each nodes as node, index (index)}
  {#if node.kind === "text" && !node.text.includes("@")}
    {node.text}
  {:else if node.kind === "text"}
    <Mentions text={node.text} />
  {:else if node.kind === "element"}
    <svelte:element this={node.tag} dir="auto"><Nodes nodes={node.children} /></svelte:element>
  {:else if node.kind === "heading"}
    <!-- One level, under the author's name: a reply's own levels start anywhere and skip. -->
    <h3 dir="auto" data-depth={node.depth}><Nodes nodes={node.children} /></h3>
  {:else if node.kind === "codespan"}
    <code>{node.text}</code>
  {:else if node.kind === "plain"}
    <p class="verbatim">{node.text}</p>
  {:else if node.kind === "code"}
    <Code text={node.text} language={node.language} />
  {:else if node.kind === "list"}
    <svelte:element this={node.start === null ? "ul" : "ol"} start={node.start}>
      {#each node.items as item, index (index)}
        <li><Nodes nodes={item} /></li>
      {/each}
    </svelte:element>
  {:else if node.kind === "table"}
    <Table table={node} />
  {:else if node.kind === "link"}
    <Link href={node.href} image={node.image}><Nodes nodes={node.children} /></Link>
  {:else if node.kind === "checkbox"}
    {const Box = $derived(node.checked ? SquareCheck : Square)}
    {const label = $derived(node.checked ? t.conversation.taskDone : t.conversation.taskOpen)}
    <Box class="checkbox" size={14} role="img" aria-label={label} />
  {:else}
    <svelte:element this={node.kind} />
  {/if}
{/each}
